// A framebuffer writer in Verilog 2005, with whole coordinates and inclusive ties. `fault` is 1 to
// ignore `oe`, 2 for a wrong depth, 3 to write pixels twice, and 4 to do so in another colour.
module writer (
    input CLK, RESETn, i_start, oe,
    output reg o_busy,
    input [2:0] fault,
    input [7:0] ax, ay, bx, by, cx, cy,
    input [11:0] az, bz, cz,
    input [15:0] i_color,
    output reg fb_we,
    output reg [11:0] fb_addr, fb_z,
    output reg [15:0] fb_data
);
  function integer side(input integer x0, y0, x1, y1, px, py);
    side = (x1 - x0) * (py - y0) - (y1 - y0) * (px - x0);
  endfunction

  function [7:0] least(input [7:0] a, b, c);
    least = a < b ? (a < c ? a : c) : (b < c ? b : c);
  endfunction

  reg [7:0] x, y;
  reg again;
  wire [7:0] left = least(ax, bx, cx), right = ~least(~ax, ~bx, ~cx), bottom = ~least(~ay, ~by, ~cy);
  wire signed [31:0] area = side(ax, ay, bx, by, cx, cy), sign = area < 0 ? -1 : 1;
  wire signed [31:0] w0 = sign * side(bx, by, cx, cy, x, y), w1 = sign * side(cx, cy, ax, ay, x, y);
  wire signed [31:0] w2 = sign * side(ax, ay, bx, by, x, y);
  wire inside = w0 >= 0 && w1 >= 0 && w2 >= 0;

  always @(posedge CLK or negedge RESETn)
    if (!RESETn) {o_busy, fb_we, again} <= 0;
    else begin
      fb_we <= 0;
      if (!o_busy) begin
        {o_busy, x, y} <= {i_start, left, least(ay, by, cy)};
      end else if (oe || fault == 1) begin
        fb_we <= inside;
        fb_addr <= y * 64 + x;
        fb_data <= again && fault == 4 ? ~i_color : i_color;
        fb_z <= fault == 2 ? az : (w0 * az + w1 * bz + w2 * cz) / (sign * area);
        again <= 0;
        if (fault >= 3 && !again && x == left) again <= 1;
        else if (x != right) x <= x + 1;
        else {o_busy, x, y} <= {y != bottom, left, y + 8'd1};
      end
    end
endmodule
