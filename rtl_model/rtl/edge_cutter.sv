// edge_cutter: holds the edge from a to b against a plane, and takes an edge a cycle.
//
// After EdgeVerdictCycles it says whether a is kept, b is dropped, and the edge crosses the plane.
// After CrossingCycles it gives the crossing, found from the end nearer the plane; a tie goes to
// the inner end. plane_i and volume_i hold still until the verdict.
module edge_cutter
  import float_pkg::*;
  import raster_pkg::*;
  import stage_pkg::*;
(
    input logic                              clk_i,
    input logic                              rst_ni,
    input logic         [CrossingCycles-1:0] en_i,
    input clip_vertex_t                      a_i,
    input clip_vertex_t                      b_i,
    input plane_t                            plane_i,
    input clip_volume_t                      volume_i,

    output clip_vertex_t a_o,
    output logic         keeps_o,
    output logic         drops_b_o,
    output logic         crosses_o,
    output clip_vertex_t crossing_o
);
  localparam int Measured = MulCycles + AddCycles;
  localparam int Subtracted = EdgeVerdictCycles + AddCycles;
  localparam int Divided = Subtracted + DivCycles;
  localparam int Scaled = Divided + MulCycles;
  localparam int Fields = $bits(clip_vertex_t) / $bits(float_t);

  // A distance is a factor times w, plus one of these. That from a user plane is its term alone.
  function automatic float_t term(clip_vertex_t v, plane_t plane);
    float_t x, y, z;
    float_t [3:0] unused_rest;
    {x, y, z, unused_rest} = v.corner;
    case (plane)
      4'd0: return z;
      4'd1: return negate(z);
      4'd2: return x;
      4'd3: return negate(x);
      4'd4: return y;
      4'd5: return negate(y);
      4'd6: return negate(MinClipW);
      default: return v.distances[3'(plane-plane_t'(ClipPlanes))];
    endcase
  endfunction

  float_t factor, a_distance, b_distance;
  float_t [1:0] products, terms;
  clip_vertex_t a, b;
  logic has_product;

  assign has_product = plane_i == 4'd0 ? !volume_i.half_z : plane_i < plane_t'(ClipPlanes);

  always_comb begin
    case (plane_i)
      4'd2, 4'd3: factor = volume_i.guard_x;
      4'd4, 4'd5: factor = volume_i.guard_y;
      default: factor = One;
    endcase
  end

  float_mul #(2) u_products (
      .clk_i, .en_i(en_i[0+:MulCycles]),
      .a_i({a_i.corner.position.w, b_i.corner.position.w}), .b_i({2{factor}}), .y_o(products)
  );
  delay_line #($bits(terms), MulCycles) u_terms (
      .clk_i, .rst_ni, .en_i(en_i[0]),
      .data_i({term(a_i, plane_i), term(b_i, plane_i)}), .data_o(terms)
  );
  float_add #(2) u_distances (
      .clk_i, .en_i(en_i[MulCycles+:AddCycles]),
      .a_i(has_product ? products : '0), .b_i(terms),
      .y_o({a_distance, b_distance})
  );
  delay_line #($bits({a, b}), Measured) u_ends (
      .clk_i, .rst_ni, .en_i(en_i[0]), .data_i({a_i, b_i}), .data_o({a, b})
  );

  clip_vertex_t from_q, to_q;
  float_t from_distance_q, to_distance_q;

  always_ff @(posedge clk_i) begin
    if (en_i[Measured]) begin
      automatic logic a_is_outside = is_less(a_distance, '0);
      // An outer end must be strictly nearer, so its sign is the lowest bit of the comparison.
      automatic logic a_is_nearer = {a_distance[30:0], a_is_outside} < {b_distance[30:0], 1'b1};
      a_o <= a;
      keeps_o <= !a_is_outside;
      drops_b_o <= is_less(b_distance, '0);
      crosses_o <= a_is_outside ? is_less('0, b_distance)
                                : is_less('0, a_distance) && is_less(b_distance, '0);
      {from_q, to_q} <= a_is_nearer ? {a, b} : {b, a};
      from_distance_q <= a_is_nearer ? a_distance : b_distance;
      to_distance_q <= a_is_nearer ? b_distance : a_distance;
    end
  end

  clip_vertex_t early_span, span, part, from;
  float_t from_distance, whole_distance, fraction;

  float_add #(.Lanes(Fields + 1), .Subtract(1)) u_differences (
      .clk_i, .en_i(en_i[EdgeVerdictCycles+:AddCycles]),
      .a_i({from_distance_q, to_q}), .b_i({to_distance_q, from_q}),
      .y_o({whole_distance, early_span})
  );
  delay_line #($bits(from_distance), AddCycles) u_from_distance (
      .clk_i, .rst_ni, .en_i(en_i[EdgeVerdictCycles]),
      .data_i(from_distance_q), .data_o(from_distance)
  );

  float_div u_fraction (
      .clk_i, .en_i(en_i[Subtracted+:DivCycles]),
      .a_i(from_distance), .b_i(whole_distance), .y_o(fraction)
  );
  delay_line #($bits(span), DivCycles) u_span (
      .clk_i, .rst_ni, .en_i(en_i[Subtracted]), .data_i(early_span), .data_o(span)
  );

  float_mul #(Fields) u_part (
      .clk_i, .en_i(en_i[Divided+:MulCycles]), .a_i({Fields{fraction}}), .b_i(span), .y_o(part)
  );
  delay_line #($bits(from), Scaled - EdgeVerdictCycles) u_from (
      .clk_i, .rst_ni, .en_i(en_i[EdgeVerdictCycles]), .data_i(from_q), .data_o(from)
  );

  float_add #(Fields) u_crossing (
      .clk_i, .en_i(en_i[Scaled+:AddCycles]), .a_i(from), .b_i(part), .y_o(crossing_o)
  );
endmodule
