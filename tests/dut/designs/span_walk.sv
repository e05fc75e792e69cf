// span_walk: a whole row in each cycle, with about the least logic that can do so exactly. It is
// the hardest case for the cost of checking. Each edge keeps its crossing as quotient and remainder.
module span_walk (
    input logic clk, rst,

    input  logic        in_valid,
    output logic        in_ready,
    input  logic [15:0] x0, y0, x1, y1, x2, y2,  // 4 bits after the point
    input  logic [ 7:0] in_id,

    output logic        valid,
    input  logic        ready,
    output logic [11:0] first, last, y,
    output logic [ 7:0] id
);
  longint crossing[3], rest[3], divisor[3], whole_step[3], rest_step[3];
  logic [2:0] is_left, is_right;
  logic [11:0] row, bottom;
  logic [7:0] id_q;
  logic working;

  function automatic longint floor_of(longint n, longint d);
    return n / d - longint'(n % d < 0);
  endfunction

  task automatic set_up();
    longint vx[3] = '{x0, x1, x2}, vy[3] = '{y0, y1, y2};
    longint sign = (vx[1] - vx[0]) * (vy[2] - vy[0]) < (vx[2] - vx[0]) * (vy[1] - vy[0]) ? -1 : 1;
    row = 12'((y0 < y1 ? (y0 < y2 ? y0 : y2) : (y1 < y2 ? y1 : y2)) >> 4);
    bottom = 12'((y0 > y1 ? (y0 > y2 ? y0 : y2) : (y1 > y2 ? y1 : y2)) >> 4);
    for (int i = 0; i < 3; i++) begin
      longint a = sign * (vy[i] - vy[(i+1)%3]), b = sign * (vx[(i+1)%3] - vx[i]);
      longint value = a * (8 - vx[i]) + b * (16 * longint'(row) + 8 - vy[i]);
      if (!(a > 0 || (a == 0 && b > 0))) value--;
      {is_left[i], is_right[i]} = {a > 0, a < 0};
      divisor[i] = a == 0 ? 1 : a < 0 ? -16 * a : 16 * a;
      crossing[i] = floor_of(value, divisor[i]);
      rest[i] = value - crossing[i] * divisor[i];
      whole_step[i] = floor_of(16 * b, divisor[i]);
      rest_step[i] = 16 * b - whole_step[i] * divisor[i];
    end
  endtask

  task automatic send_row();
    longint left = 0, right = 4095;
    for (int i = 0; i < 3; i++) begin
      if (is_left[i] && -crossing[i] > left) left = -crossing[i];
      if (is_right[i] && crossing[i] < right) right = crossing[i];
      if (!is_left[i] && crossing[i] < 0) right = -1;
      crossing[i] += whole_step[i];
      rest[i] += rest_step[i];
      if (rest[i] >= divisor[i]) begin
        rest[i] -= divisor[i];
        crossing[i]++;
      end
    end
    valid <= left <= right;
    {first, last, y, id} <= {12'(left), 12'(right), row, id_q};
  endtask

  assign in_ready = !working;

  always @(posedge clk) begin
    if (ready) valid <= 0;
    if (rst) begin
      {working, valid} <= 0;
    end else if (!working) begin
      if (in_valid) set_up();
      {working, id_q} <= {in_valid, in_id};
    end else if (!valid || ready) begin
      send_row();
      working <= row != bottom;
      row++;
    end
  end
endmodule
