// box_scan: the classic rasterizer. It tests one pixel of the bounding box in each cycle, stepping
// three edge functions, under the top-left rule.
//
// Input   three vertices with Fraction bits after the point, held from `start` until `done`
// Output  a pixel when px_valid and px_ready are both high
// Cycles  3, and one for each pixel of the box, unless it is stalled
module box_scan #(
    parameter  int Width    = 16,
    parameter  int Fraction = 4,
    localparam int Whole    = Width - Fraction
) (
    input logic clk,
    input logic rst,

    input  logic                    start,
    output logic                    done,
    input  logic signed [Width-1:0] x0, y0, x1, y1, x2, y2,

    output logic             px_valid,
    input  logic             px_ready,
    output logic [Whole-1:0] px_x, px_y
);
  typedef logic signed [Width-1:0] coordinate_t;
  typedef logic signed [2*Width+1:0] edge_t;
  typedef logic [Whole-1:0] pixel_t;

  // Twice the area of a, b, p.
  function automatic edge_t side(coordinate_t ax, ay, bx, by, px, py);
    return (edge_t'(bx) - edge_t'(ax)) * (edge_t'(py) - edge_t'(ay)) -
           (edge_t'(by) - edge_t'(ay)) * (edge_t'(px) - edge_t'(ax));
  endfunction

  function automatic pixel_t least(coordinate_t a, b, c);
    return pixel_t'((a < b ? (a < c ? a : c) : (b < c ? b : c)) >>> Fraction);
  endfunction

  function automatic pixel_t most(coordinate_t a, b, c);
    return pixel_t'((a > b ? (a > c ? a : c) : (b > c ? b : c)) >>> Fraction);
  endfunction

  function automatic coordinate_t centre(pixel_t pixel);
    return {pixel, 1'b1, (Fraction - 1)'(0)};
  endfunction

  enum logic [1:0] {Idle, Setup, Scan, Done} state;
  coordinate_t vx[3], vy[3];  // clockwise
  pixel_t left, right, bottom;
  edge_t value[3], row_value[3], step_x[3], step_y[3];  // inside where no value is negative

  assign done = state == Done;
  assign px_valid = state == Scan && value[0] >= 0 && value[1] >= 0 && value[2] >= 0;

  always_ff @(posedge clk) begin
    unique case (state)
      Idle:
      if (start) begin
        automatic logic swap = side(x0, y0, x1, y1, x2, y2) < 0;
        {vx[0], vx[1], vx[2]} <= swap ? {x0, x2, x1} : {x0, x1, x2};
        {vy[0], vy[1], vy[2]} <= swap ? {y0, y2, y1} : {y0, y1, y2};
        {left, right} <= {least(x0, x1, x2), most(x0, x1, x2)};
        {px_y, bottom} <= {least(y0, y1, y2), most(y0, y1, y2)};
        state <= Setup;
      end

      Setup: begin
        for (int i = 0; i < 3; i++) begin
          automatic coordinate_t ax = vx[i], ay = vy[i], bx = vx[(i+1)%3], by = vy[(i+1)%3];
          automatic logic owns_ties = by < ay || (by == ay && bx > ax);
          automatic edge_t first = side(ax, ay, bx, by, centre(left), centre(px_y));
          {value[i], row_value[i]} <= {2{owns_ties ? first : first - edge_t'(1)}};
          step_x[i] <= (edge_t'(ay) - edge_t'(by)) <<< Fraction;
          step_y[i] <= (edge_t'(bx) - edge_t'(ax)) <<< Fraction;
        end
        px_x  <= left;
        state <= Scan;
      end

      Scan:
      if (!px_valid || px_ready) begin
        if (px_x != right) begin
          px_x <= px_x + 1'b1;
          for (int i = 0; i < 3; i++) value[i] <= value[i] + step_x[i];
        end else begin
          px_x <= left;
          px_y <= px_y + 1'b1;
          for (int i = 0; i < 3; i++) {value[i], row_value[i]} <= {2{row_value[i] + step_y[i]}};
          if (px_y == bottom) state <= Done;
        end
      end

      Done: state <= Idle;
    endcase
    if (rst) state <= Idle;
  end
endmodule
