// float_sum3: (a + b) + c, rounded twice.
module float_sum3
  import float_pkg::*;
  import stage_pkg::*;
#(
    parameter int Lanes = 1
) (
    input  logic                    clk_i,
    input  logic                    rst_ni,
    input  logic   [Sum3Cycles-1:0] en_i,
    input  float_t [     Lanes-1:0] a_i,
    input  float_t [     Lanes-1:0] b_i,
    input  float_t [     Lanes-1:0] c_i,
    output float_t [     Lanes-1:0] y_o
);
  float_t [Lanes-1:0] pair, c;

  float_add #(Lanes) u_pair (.clk_i, .en_i(en_i[0+:AddCycles]), .a_i, .b_i, .y_o(pair));
  delay_line #($bits(c), AddCycles) u_c (.clk_i, .rst_ni, .en_i(en_i[0]), .data_i(c_i), .data_o(c));
  float_add #(Lanes) u_all (.clk_i, .en_i(en_i[AddCycles+:AddCycles]), .a_i(pair), .b_i(c), .y_o);
endmodule
