// shift_register: taps_o[k] is bit_i as it was k cycles ago.
module shift_register #(
    parameter int Cycles = 1
) (
    input  logic            clk_i,
    input  logic            rst_ni,
    input  logic            bit_i,
    output logic [Cycles:0] taps_o
);
  if (Cycles == 0) begin : g_wire
    logic unused_clock;
    assign unused_clock = clk_i ^ rst_ni;
    assign taps_o = bit_i;
  end else begin : g_flops
    logic [Cycles-1:0] bits_q;
    always_ff @(posedge clk_i) bits_q <= rst_ni ? taps_o[Cycles-1:0] : '0;
    assign taps_o = {bits_q, bit_i};
  end
endmodule
