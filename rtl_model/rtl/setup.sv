// setup: the twin of setup.c. It settles facing, turns lines and points into triangles, and finds
// their edge functions, planes and boxes.
module setup
  import raster_pkg::*;
#(
    parameter int Latency       = DefaultSetupLatency,
    parameter int Interval      = DefaultSetupInterval,
    parameter int FifoDepth     = DefaultSetupFifoDepth,
    parameter int FacingLatency = DefaultSetupFacingLatency,
    parameter int Slots         = DefaultSlots
) (
    input logic        clk_i,
    input logic        rst_ni,
    input state_load_t state_i,

    input  logic              in_valid_i,
    output logic              in_ready_o,
    input  window_primitive_t in_data_i,

    output logic            out_valid_o,
    input  logic            out_ready_i,
    output setup_triangle_t out_data_o
);
  logic face_valid, face_ready, expand_valid, expand_ready;
  window_primitive_t face_data, expand_data;

  setup_face #(FacingLatency, FifoDepth, Slots) u_face (
      .clk_i, .rst_ni, .state_i,
      .in_valid_i, .in_ready_o, .in_data_i,
      .out_valid_o(face_valid), .out_ready_i(face_ready), .out_data_o(face_data)
  );

  setup_expand #(FifoDepth, Slots) u_expand (
      .clk_i, .rst_ni, .state_i,
      .in_valid_i(face_valid), .in_ready_o(face_ready), .in_data_i(face_data),
      .out_valid_o(expand_valid), .out_ready_i(expand_ready), .out_data_o(expand_data)
  );

  setup_solve #(Latency, Interval, FifoDepth, Slots) u_solve (
      .clk_i, .rst_ni, .state_i,
      .in_valid_i(expand_valid), .in_ready_o(expand_ready), .in_data_i(expand_data),
      .out_valid_o, .out_ready_i, .out_data_o
  );
endmodule
