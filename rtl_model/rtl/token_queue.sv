// token_queue: a FIFO whose tokens are written first and published later, or in the same cycle. A
// token can leave from the cycle after it is published. The writer must know that there is room.
module token_queue #(
    parameter int Width    = 1,
    parameter int Capacity = 2
) (
    input logic clk_i,
    input logic rst_ni,

    input logic             write_i,
    input logic [Width-1:0] data_i,
    input logic             publish_i,

    output logic             out_valid_o,
    input  logic             out_ready_i,
    output logic [Width-1:0] out_data_o
);
  typedef logic [$clog2(Capacity)-1:0] index_t;
  typedef logic [$clog2(Capacity+1)-1:0] count_t;

  logic [Width-1:0] tokens_q[Capacity];
  index_t head_q, tail_q;
  count_t published_q;
  logic pop;

  function automatic index_t following(index_t index);
    return index == index_t'(Capacity - 1) ? '0 : index + 1'b1;
  endfunction

  assign out_valid_o = published_q != '0;
  assign out_data_o = tokens_q[head_q];
  assign pop = out_valid_o && out_ready_i;

  always_ff @(posedge clk_i) if (write_i) tokens_q[tail_q] <= data_i;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      head_q <= '0;
      tail_q <= '0;
      published_q <= '0;
    end else begin
      if (write_i) tail_q <= following(tail_q);
      if (pop) head_q <= following(head_q);
      published_q <= published_q + count_t'(publish_i) - count_t'(pop);
    end
  end

  // Assertions
  count_t written_q;
  always_ff @(posedge clk_i) begin
    written_q <= rst_ni ? written_q + count_t'(write_i) - count_t'(pop) : '0;
    if (rst_ni) begin
      no_overflow : assert (written_q != count_t'(Capacity) || !write_i);
      written_before_published : assert (published_q != written_q || write_i || !publish_i);
    end
  end
endmodule
