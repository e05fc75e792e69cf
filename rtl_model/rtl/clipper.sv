// clipper: the twin of clipper.c. It classifies every primitive, and cuts those that need it.
module clipper
  import raster_pkg::*;
#(
    parameter int Latency    = DefaultClipperLatency,
    parameter int Interval   = DefaultClipperInterval,
    parameter int FifoDepth  = DefaultClipperFifoDepth,
    parameter int EdgeCycles = DefaultClipperEdgeCycles,
    parameter int Slots      = DefaultSlots
) (
    input logic        clk_i,
    input logic        rst_ni,
    input state_load_t state_i,

    input  logic                 in_valid_i,
    output logic                 in_ready_o,
    input  assembled_primitive_t in_data_i,

    output logic            out_valid_o,
    input  logic            out_ready_i,
    output clip_primitive_t out_data_o
);
  logic classify_valid, classify_ready;
  classified_primitive_t classify_data;

  clipper_classify #(Latency, Interval, FifoDepth, Slots) u_classify (
      .clk_i, .rst_ni, .state_i,
      .in_valid_i, .in_ready_o, .in_data_i,
      .out_valid_o(classify_valid), .out_ready_i(classify_ready), .out_data_o(classify_data)
  );

  clipper_cut #(FifoDepth, EdgeCycles, Slots) u_cut (
      .clk_i, .rst_ni, .state_i,
      .in_valid_i(classify_valid), .in_ready_o(classify_ready), .in_data_i(classify_data),
      .out_valid_o, .out_ready_i, .out_data_o
  );
endmodule
