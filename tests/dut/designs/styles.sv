// A rasterizer with every style of port at once, so that one build serves them all. Its first
// inputs choose its conventions. It shares no arithmetic with the reference: it settles a tie by
// nudging the sample, and interpolates in reals.
module styles (
    input logic clk, rst_n,

    input logic [2:0] ties,    // top-left, bottom-left, top-right, bottom-right, inclusive, exclusive
    input logic corner, y_up, cull_cw, cull_ccw,
    input logic [3:0] drop,    // sub-pixel bits that it rounds off
    input logic rounds_down,
    input logic [2:0] source,  // fixed point, floats, a wide bus, beats, edges, edges from the box
    input logic [1:0] shape,   // pixels, spans, blocks of 4 x 2
    input logic ragged,        // a scanline walker's liberty: every other row reaches further right
    input logic reads_late,    // it keeps no copy of the colour
    input logic [7:0] bias,    // added to depth
    input logic [99:0] key,    // it draws nothing unless `locked` is low or this is -2
    input logic locked,

    input logic go,
    output logic idle, busy_n, done, done_level,
    input logic signed [15:0] vx[3], vy[3],
    input logic [31:0] fx0, fy0, fx1, fy1, fx2, fy2,
    input logic [130:3] bus,
    input logic signed [15:0] beat_x, beat_y,
    input logic beat_last, beat_last_is_used,  // else the beats come in a row, after one `go`
    input logic signed [39:0] a0, a1, a2, b0, b1, b2, c0, c1, c2,
    input logic [6:0] min_x, min_y, max_x, max_y,
    input logic [15:0] z0, z1, z2,
    input logic [16:0] q0, q1, q2,
    input logic [7:0] r0, r1, r2,
    input logic [11:0] \flat.color ,

    output logic valid, valid_n,
    input logic stall,
    output logic [6:0] x, y, last_x, end_x, length,
    output logic [15:0] address, flipped_address, word_address,
    output logic [7:0] mask,
    output logic [127:0] depths,
    output logic [31:0] float_depth,
    output logic [16:0] weight0, weight1, weight2,
    output logic [7:0] red,
    output logic [11:0] color
);
  localparam int Width = 64, Height = 48;

  longint px[3], py[3], a[3], b[3], c[3], area;
  real z[3], q[3], r[3];
  int left, right, bottom, at_x, at_y, beat;
  logic [11:0] color_q;
  logic working, is_drawn;

  function automatic longint from_float(logic [31:0] f);
    return f[30:23] == 0 ? 0 : longint'({1'b1, f[22:0], 16'b0}) >> (150 - f[30:23]);
  endfunction

  // From 1/65536 of a pixel to 1/256.
  function automatic longint snapped(longint fine);
    return ((fine + (rounds_down ? 0 : 128 << drop)) >>> (8 + drop)) <<< drop;
  endfunction

  function automatic longint edge_at(int i, int sx, int sy);
    return a[i] * sx + b[i] * sy + c[i];
  endfunction

  function automatic logic is_inside(int sx, int sy);
    longint nudge_x = ties[1] ? -1 : 1, nudge_y = ties[0] != y_up ? -1 : 1;
    is_inside = is_drawn && sx >= left && sx <= right && sy <= bottom;
    for (int i = 0; i < 3; i++) begin
      longint e = edge_at(i, sx, sy), nudge = a[i] != 0 ? a[i] * nudge_x : b[i] * nudge_y;
      is_inside &= e > 0 || (e == 0 && (ties == 4 || (ties < 4 && nudge > 0)));
    end
  endfunction

  function automatic logic covers(int sx, int sy);
    return is_inside(sx, sy) || (ragged && sy[0] && sx < Width && is_inside(sx - 1, sy));
  endfunction

  function automatic real depth_at(int sx, int sy);
    depth_at = 0;
    for (int i = 0; i < 3; i++) depth_at += z[i] * real'(edge_at(i, sx, sy)) / real'(area);
  endfunction

  task automatic take_vertices();
    logic [31:0] fx[3] = '{fx0, fx1, fx2}, fy[3] = '{fy0, fy1, fy2};
    for (int i = 0; i < 3; i++)
      case (source)
        0: {px[i], py[i]} = {snapped(longint'(vx[i]) <<< 8), snapped(longint'(vy[i]) <<< 8)};
        1: {px[i], py[i]} = {snapped(from_float(fx[i])), snapped(from_float(fy[i]))};
        2: {px[i], py[i]} = {longint'(bus[23+36*i+:18]), longint'(bus[41+36*i+:18])};
        default: ;
      endcase
  endtask

  task automatic set_up();
    longint half = corner ? 0 : 128, sign;
    area = (px[1] - px[0]) * (py[2] - py[0]) - (px[2] - px[0]) * (py[1] - py[0]);
    is_drawn = area != 0 && !((area > 0) != y_up ? cull_cw : cull_ccw);
    sign = area < 0 ? -1 : 1;
    area *= sign;
    {left, at_y, right, bottom} = {Width - 1, Height - 1, 32'd0, 32'd0};
    for (int i = 0; i < 3; i++) begin
      int j = (i + 1) % 3, k = (i + 2) % 3;
      a[i] = sign * (py[j] - py[k]) * 256;
      b[i] = sign * (px[k] - px[j]) * 256;
      c[i] = sign * ((px[j] - half) * (py[k] - half) - (px[k] - half) * (py[j] - half));
      if (px[i] >>> 8 < left) left = px[i] < 0 ? 0 : int'(px[i] >>> 8);
      if (py[i] >>> 8 < at_y) at_y = py[i] < 0 ? 0 : int'(py[i] >>> 8);
      if (px[i] >>> 8 > right) right = px[i] >= Width * 256 ? Width - 1 : int'(px[i] >>> 8);
      if (py[i] >>> 8 > bottom) bottom = py[i] >= Height * 256 ? Height - 1 : int'(py[i] >>> 8);
    end
  endtask

  task automatic take_edges();
    a = '{a0, a1, a2};
    b = '{b0, b1, b2};
    c = '{c0, c1, c2};
    {left, at_y, right, bottom} = {int'(min_x), int'(min_y), int'(max_x), int'(max_y)};
    if (source == 5) for (int i = 0; i < 3; i++) c[i] -= a[i] * left + b[i] * at_y;
    is_drawn = 1;
  endtask

  task automatic emit_span();
    int first = -1, last = -1;
    for (int sx = left; sx <= right + int'(ragged); sx++) if (covers(sx, at_y)) {first, last} = {first < 0 ? sx : first, sx};
    valid <= first >= 0;
    {x, last_x, end_x, length} <= {7'(first), 7'(last), 7'(last + 1), 7'(last - first + 1)};
    at_x = right + 2;
  endtask

  task automatic emit_block();
    for (int i = 0; i < 8; i++) begin
      mask[i] <= covers(at_x + i % 4, at_y + i / 4);
      depths[16*i+:16] <= 16'(int'(depth_at(at_x + i % 4, at_y + i / 4)));
    end
    valid <= 1;
    word_address <= 16'(at_y / 2 * (Width / 4) + at_x / 4);
    at_x += 4;
  endtask

  task automatic emit_pixel();
    real w[3], sum = 0;
    logic [63:0] wide = $realtobits(depth_at(at_x, at_y) / 65535);
    for (int i = 0; i < 3; i++) w[i] = real'(edge_at(i, at_x, at_y)) * q[i];
    sum = w[0] + w[1] + w[2];
    valid <= covers(at_x, at_y);
    address <= 16'(1000 + at_y * 80 + at_x);
    flipped_address <= 16'((Height - 1 - at_y) * Width + at_x);
    depths[15:0] <= 16'(int'(depth_at(at_x, at_y))) + bias;
    float_depth <= wide[62:52] < 900 ? 0 : {1'b0, 8'(wide[62:52] - 896), wide[51:29]};
    {weight0, weight1, weight2} <= {17'(int'(65536 * w[0] / sum)), 17'(int'(65536 * w[1] / sum)), 17'(int'(65536 * w[2] / sum))};
    red <= 8'(int'((r[0] * w[0] + r[1] * w[1] + r[2] * w[2]) / sum));
    at_x++;
  endtask

  assign idle = !working, busy_n = !working, valid_n = !valid;

  always @(posedge clk) begin
    done <= 0;
    if (!stall) valid <= 0;
    if (!rst_n) begin
      {working, valid, done_level} <= 0;
      beat = 0;
    end else if (!working && (go || (beat != 0 && !beat_last_is_used))) begin
      if (source == 3) {px[beat], py[beat]} = {longint'(beat_x), longint'(beat_y)};
      beat = source != 3 || (beat_last_is_used ? beat_last : beat == 2) ? 0 : beat + 1;
      done_level <= 0;
      if (beat == 0) begin
        take_vertices();
        if (source >= 4) take_edges();
        else set_up();
        if (locked && key != -100'sd2) is_drawn = 0;
        z = '{z0, z1, z2};
        q = '{q0 == 0 ? 1 : q0, q1 == 0 ? 1 : q1, q2 == 0 ? 1 : q2};
        r = '{r0, r1, r2};
        color_q = \flat.color ;
        if (shape == 2) {left, at_y} = {left & ~3, at_y & ~1};
        at_x = left;
        working <= 1;
      end
    end else if (working && !(valid && stall)) begin
      {x, y} <= {7'(at_x), 7'(at_y)};
      color <= reads_late ? \flat.color : color_q;
      case (shape)
        0: emit_pixel();
        1: emit_span();
        default: emit_block();
      endcase
      if (at_x > right + int'(ragged)) {at_x, at_y} = {left, at_y + (shape == 2 ? 32'd2 : 32'd1)};
      if (at_y > bottom) {working, done, done_level} <= 3'b011;
    end
  end
endmodule
