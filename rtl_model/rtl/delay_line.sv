// delay_line: gives data_i back Cycles later, if en_i came with it. It is a ring, so nothing
// shifts.
module delay_line #(
    parameter int Width  = 1,
    parameter int Cycles = 1
) (
    input  logic             clk_i,
    input  logic             rst_ni,
    input  logic             en_i,
    input  logic [Width-1:0] data_i,
    output logic [Width-1:0] data_o
);
  if (Cycles == 0) begin : g_wire
    logic unused_clock;
    assign unused_clock = clk_i ^ rst_ni ^ en_i;
    assign data_o = data_i;
  end else if (Cycles == 1) begin : g_register
    logic unused_reset;
    assign unused_reset = rst_ni;
    always_ff @(posedge clk_i) if (en_i) data_o <= data_i;
  end else begin : g_ring
    typedef logic [$clog2(Cycles)-1:0] index_t;
    logic [Width-1:0] ring_q[Cycles];
    index_t index_q;

    always_ff @(posedge clk_i) begin
      if (en_i) ring_q[index_q] <= data_i;
      index_q <= !rst_ni || index_q == index_t'(Cycles - 1) ? '0 : index_q + 1'b1;
    end
    assign data_o = ring_q[index_q];
  end
endmodule
