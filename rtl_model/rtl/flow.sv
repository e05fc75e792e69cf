// flow: the twin of pipeline/flow.h, and the timing of every stage. It has a pipeline that never
// stalls, a queue behind it, and a credit for each of the queue's Latency + FifoDepth places.
//
// A token moves on a rising edge when valid and ready are both high. The flow takes a turn at its
// input when it has a credit and Interval cycles have passed since the last turn. A marker passes,
// and a dead token ends here. A live token starts down the stage's own logic: live_o[k] is high k
// cycles later, and result_i, built on tag_o, is queued at k = Stages. It can leave at k = Latency.
//
// Valid and data come from registers, and in_ready_o does not depend on out_ready_i.
module flow
  import raster_pkg::*;
  import stage_pkg::*;
#(
    parameter int Width     = 1,
    parameter int Stages    = 0,
    parameter int Latency   = 1,
    parameter int Interval  = 1,
    parameter int FifoDepth = 1
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic       in_valid_i,
    output logic       in_ready_o,
    input  token_tag_t in_tag_i,

    input  turn_t                  turn_i,
    output logic       [ Stages:0] live_o,
    output token_tag_t             tag_o,
    input  logic       [Width-1:0] result_i,

    output logic             out_valid_o,
    input  logic             out_ready_i,
    output logic [Width-1:0] out_data_o
);
  if (Latency <= Stages) begin : g_too_short
    $fatal(1, "Latency must be at least %0d", Stages + 1);
  end

  localparam int Capacity = Latency + FifoDepth;
  typedef logic [$clog2(Interval+1)-1:0] pause_t;

  pause_t pause_q;
  logic has_credit, can_work, works, is_marker, is_live, gives;
  logic [Latency-1:0] given;

  assign is_marker = in_tag_i.kind != TokenData;
  assign is_live = in_valid_i && !is_marker && !in_tag_i.dead;
  assign can_work = pause_q == '0 && has_credit && !turn_i.waits;
  assign works = can_work && in_valid_i;
  assign gives = works && (is_live ? turn_i.gives : is_marker);
  assign in_ready_o = can_work && (!is_live || turn_i.last);

  always_ff @(posedge clk_i) begin
    if (!rst_ni) pause_q <= '0;
    else if (works) pause_q <= pause_t'(Interval - 1);
    else if (pause_q != '0) pause_q <= pause_q - 1'b1;
  end

  shift_register #(Stages) u_live (.clk_i, .rst_ni, .bit_i(can_work && is_live), .taps_o(live_o));
  shift_register #(Latency - 1) u_given (.clk_i, .rst_ni, .bit_i(gives), .taps_o(given));

  delay_line #($bits(token_tag_t), Stages) u_tag (
      .clk_i, .rst_ni, .en_i(gives), .data_i(in_tag_i), .data_o(tag_o)
  );

  credit_counter #(Capacity) u_credits (
      .clk_i, .rst_ni, .take_i(gives), .give_i(out_valid_o && out_ready_i), .available_o(has_credit)
  );

  token_queue #(Width, Capacity) u_queue (
      .clk_i, .rst_ni,
      .write_i(given[Stages]), .data_i(result_i), .publish_i(given[Latency-1]),
      .out_valid_o, .out_ready_i, .out_data_o
  );

  // Assertions
  logic input_waited_q, output_waited_q;
  token_tag_t waiting_tag_q;
  always_ff @(posedge clk_i) begin
    input_waited_q <= rst_ni && in_valid_i && !in_ready_o;
    output_waited_q <= rst_ni && out_valid_o && !out_ready_i;
    if (in_valid_i) waiting_tag_q <= in_tag_i;
    if (rst_ni && input_waited_q) input_holds : assume (in_valid_i && in_tag_i == waiting_tag_q);
    if (rst_ni && output_waited_q) output_holds : assert (out_valid_o);
  end
endmodule
