// credit_counter: the free places of a link. One that is given back can be taken in the next cycle.
module credit_counter #(
    parameter int Credits = 2
) (
    input  logic clk_i,
    input  logic rst_ni,
    input  logic take_i,
    input  logic give_i,
    output logic available_o
);
  typedef logic [$clog2(Credits+1)-1:0] count_t;
  count_t credits_q;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) credits_q <= count_t'(Credits);
    else credits_q <= credits_q - count_t'(take_i) + count_t'(give_i);
  end
  assign available_o = credits_q != '0;

  // Assertions
  always_ff @(posedge clk_i) begin
    if (rst_ni) begin
      no_debt : assert (available_o || !take_i);
      no_surplus : assert (credits_q != count_t'(Credits) || !give_i);
    end
  end
endmodule
