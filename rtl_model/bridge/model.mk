# Builds model.so, in the folder that Verilator has just written.
include Vbench.mk

CPPFLAGS += -fPIC -fvisibility=hidden
$(VK_GLOBAL_OBJS): CPPFLAGS += -include bridge/hooks.h -I..

bridge.o: ../bridge/$(BRIDGE).cpp
	$(OBJCACHE) $(CXX) $(CPPFLAGS) -O1 -c -o $@ $<

# A large design comes in many files. Most take less time to compile than Verilator's header, which
# each includes, so only the large ones that run in every cycle are compiled by themselves.
model_objects := $(VK_OBJS)
ifeq ($(VM_PARALLEL_BUILDS),1)
large := $(basename $(shell find $(VM_FAST:=.cpp) -size +128k))
model_objects := $(large:=.o) small.o slow.o
small.cpp: $(addsuffix .cpp,$(filter-out $(large),$(VM_FAST)))
slow.cpp: $(VM_SLOW:=.cpp)
small.cpp slow.cpp:
	cat $^ >$@
slow.o: slow.cpp
	$(OBJCACHE) $(CXX) $(CXXFLAGS) $(CPPFLAGS) $(OPT_SLOW) -c -o $@ $<
endif

# The compiler's C++ library may be newer than the one that the program has loaded already.
model.so: $(model_objects) $(VK_GLOBAL_OBJS) bridge.o
	$(CXX) -shared -s -static-libstdc++ -Wl,--gc-sections,-z,defs \
		-Wl,--version-script=../bridge/exports.map -o $@ $^ $(LDLIBS)
