// flow_proof: a flow beside a plain model of it, for scripts/synth to prove alike.
//
// The inputs are free in every cycle, the reset too, but for the flow's own assumption that a
// waiting token stays. The model has no ring and no credits: it is a list of the tokens under way,
// oldest first, each with its age. The assertions inside the flow's modules are proved as well.
module flow_proof
  import raster_pkg::*;
  import stage_pkg::*;
#(
    parameter int Stages    = 0,
    parameter int Latency   = 1,
    parameter int Interval  = 1,
    parameter int FifoDepth = 1
) (
    input logic       clk_i,
    input logic       reset_i,
    input logic       in_valid_i,
    input logic [1:0] kind_i,
    input logic       dead_i,
    input logic       slot_i,
    input logic       payload_i,
    input turn_t      turn_i,
    input logic       out_ready_i
);
  localparam int Capacity = Latency + FifoDepth;
  typedef logic [3:0] count_t;

  // A bit that travels in the tag, and one that travels through the stage's own logic.
  typedef struct packed {logic slot, payload;} data_t;

  logic started_q = 1'b0;
  logic rst_ni;
  always_ff @(posedge clk_i) started_q <= 1'b1;
  assign rst_ni = started_q && !reset_i;

  logic in_ready, out_valid;
  logic [Stages:0] live, payloads, payloads_q;
  token_tag_t in_tag, tag;
  data_t out_data;

  assign in_tag = '{kind: kind_i, dead: dead_i, slot: 6'(slot_i), default: '0};
  assign payloads = payloads_q << 1 | payload_i;
  always_ff @(posedge clk_i) payloads_q <= payloads;

  flow #($bits(data_t), Stages, Latency, Interval, FifoDepth) u_flow (
      .clk_i, .rst_ni,
      .in_valid_i, .in_ready_o(in_ready), .in_tag_i(in_tag),
      .turn_i, .live_o(live), .tag_o(tag), .result_i({tag.slot[0], payloads[Stages]}),
      .out_valid_o(out_valid), .out_ready_i, .out_data_o(out_data)
  );

  // The model
  typedef struct packed {
    data_t  data;
    count_t age;   // cycles since its turn, up to Latency
  } token_t;

  token_t [Capacity-1:0] tokens_d, tokens_q;
  count_t count_q, since_turn_q;
  logic [Stages:0] started, starts_q;
  logic is_marker, is_live, is_free, enters, is_due, leaves;

  assign is_marker = kind_i != TokenData;
  assign is_live = in_valid_i && !is_marker && !dead_i;
  assign is_free = since_turn_q == Interval && count_q < Capacity && !turn_i.waits;
  assign enters = is_free && in_valid_i && (is_marker || is_live && turn_i.gives);
  assign is_due = count_q != 0 && tokens_q[0].age == Latency;
  assign leaves = is_due && out_ready_i;
  assign started = starts_q << 1 | (is_free && is_live);

  always_comb begin
    tokens_d = tokens_q;
    for (int i = 0; i < Capacity; i++) begin
      if (i == count_q) tokens_d[i] = '{data: {slot_i, payload_i}, age: 0};
      if (tokens_d[i].age < Latency) tokens_d[i].age++;
    end
    if (leaves) tokens_d >>= $bits(token_t);
  end

  always_ff @(posedge clk_i) begin
    tokens_q <= tokens_d;
    if (!rst_ni) begin
      count_q <= 0;
      since_turn_q <= Interval;
      starts_q <= '0;
    end else begin
      count_q <= count_q + enters - leaves;
      since_turn_q <= is_free && in_valid_i ? 1 : since_turn_q + (since_turn_q < Interval);
      starts_q <= started;
    end
  end

  logic  waited_q;
  data_t waiting_q;

  always_ff @(posedge clk_i) begin
    waited_q  <= rst_ni && out_valid && !out_ready_i;
    waiting_q <= out_data;
    if (rst_ni) begin
      exact_ready : assert (in_ready == (is_free && (!is_live || turn_i.last)));
      exact_enables : assert (live == started);
      exact_latency : assert (out_valid == is_due);
      credits_conserved : assert (u_flow.u_credits.credits_q + count_q == Capacity);
      if (out_valid) in_order_and_unchanged : assert (out_data == tokens_q[0].data);
      if (waited_q) holds_until_ready : assert (out_valid && out_data == waiting_q);
    end
  end
endmodule
