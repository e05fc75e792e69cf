"""Mesa's software drivers as Rastrum's peers: llvmpipe for pictures, softpipe for speed."""
