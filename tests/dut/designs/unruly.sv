// Wraps the first example, and misbehaves as `vice` says once it has been started often enough.
module unruly (
    input logic clk, rst, start, px_ready,
    input logic [3:0] vice,
    input logic [15:0] x0, y0, x1, y1, x2, y2,
    output logic done, px_valid,
    output logic [11:0] px_x, px_y
);
  logic valid, ring, never_reset, was_done;
  logic [11:0] x;
  logic [7:0] table_of_one[1];
  int starts, spins;
  wire is_due = starts > 3 && !rst;

  box_scan inner (.px_valid(valid), .px_x(x), .start(start && !(vice == 12 && was_done)), .*);

  initial $readmemh("one.hex", table_of_one);
  assign px_valid = vice == 1 ? 0 : vice == 2 && is_due ? 1 : valid && table_of_one[0] == 1;
  assign px_x = vice == 3 ? {x[11:1], x[0] ^ 1'bx} : vice == 4 ? x ^ 12'(never_reset) : x;
  assign ring = vice == 5 && is_due ? !ring : 0;

  always @(posedge clk) begin
    starts <= rst ? 0 : starts + int'(start) + int'(ring);
    {never_reset, was_done} <= {never_reset, done};
    if (is_due && vice == 6) $finish;
    if (is_due && vice == 7) $stop;
    if (is_due && vice == 8) $fatal(1, "it gives up");
    assert (!(is_due && vice == 9));
    while (is_due && vice == 10 && spins != -1) spins = $urandom & 255;
  end

  final if (vice == 11) $fatal(1, "a count is wrong");
endmodule
