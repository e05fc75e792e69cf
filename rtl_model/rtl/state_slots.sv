// state_slots: one stage's copy of the fields of draw state that it reads, for each draw in flight.
module state_slots
  import raster_pkg::*;
#(
    parameter int Width = 1,
    parameter int Slots = DefaultSlots
) (
    input  logic                    clk_i,
    input  state_load_t             state_i,
    input  logic        [Width-1:0] fields_i,  // picked from state_i.state
    input  logic        [      5:0] slot_i,
    output logic        [Width-1:0] fields_o
);
  typedef logic [(Slots > 1 ? $clog2(Slots) : 1)-1:0] index_t;
  logic [Width-1:0] slots_q[Slots];

  always_ff @(posedge clk_i) if (state_i.valid) slots_q[index_t'(state_i.slot)] <= fields_i;
  assign fields_o = slots_q[index_t'(slot_i)];

  logic unused_bits;
  assign unused_bits = ^{state_i, slot_i};
endmodule
