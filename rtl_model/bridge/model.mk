# Builds model.so, in the folder that Verilator has just written.
include Vbench.mk

CPPFLAGS += -fPIC -fvisibility=hidden
$(VK_GLOBAL_OBJS): CPPFLAGS += -include bridge/hooks.h -I..

bridge.o: ../bridge/$(BRIDGE).cpp
	$(OBJCACHE) $(CXX) $(CPPFLAGS) -O1 -c -o $@ $<

# The compiler's C++ library may be newer than the one that the program has loaded already.
model.so: $(VK_OBJS) $(VK_GLOBAL_OBJS) bridge.o
	$(CXX) -shared -s -static-libstdc++ -Wl,--gc-sections,-z,defs \
		-Wl,--version-script=../bridge/exports.map -o $@ $^ $(LDLIBS)
