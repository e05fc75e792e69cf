// IEEE 754 binary32: its type, the cycles that its operators take, and what needs no clock.
//
// Every operator rounds to nearest even, keeps subnormals, and gives CanonicalNan for any NaN. Each
// is a pipeline that never stalls. Its en_i[k] is high while stage k holds operands, so en_i[0]
// comes with the operands and y_o follows the last enable by one cycle.
package float_pkg;
  typedef logic [31:0] float_t;

  // A unit that stands alone needs only some of these.
  /* verilator lint_off UNUSEDPARAM */
  localparam int AddCycles = 2;
  localparam int MulCycles = 2;
  localparam int DivCycles = 8;  // unless a unit chooses, from MinDivCycles to MaxDivCycles
  localparam int MinDivCycles = 5;
  localparam int MaxDivCycles = 15;
  localparam int ToFloatCycles = 2;
  localparam int ToIntCycles = 1;

  localparam float_t One = 32'h3F80_0000;
  localparam float_t Infinity = 32'h7F80_0000;
  localparam float_t CanonicalNan = 32'h7FC0_0000;
  /* verilator lint_on UNUSEDPARAM */

  function automatic float_t power_of_two(int exponent);
    return float_t'(exponent + 127) << 23;
  endfunction

  function automatic float_t negate(float_t a);
    return a ^ 32'h8000_0000;
  endfunction

  function automatic float_t magnitude(float_t a);
    return a & 32'h7FFF_FFFF;
  endfunction

  function automatic logic is_nan(float_t a);
    return magnitude(a) > Infinity;
  endfunction

  function automatic logic is_finite(float_t a);
    return magnitude(a) < Infinity;
  endfunction

  // Whole numbers in the floats' order, with both zeros at 0.
  function automatic int rank(float_t a);
    return a[31] ? -magnitude(a) : a;
  endfunction

  function automatic logic is_less(float_t a, float_t b);
    return !is_nan(a) && !is_nan(b) && rank(a) < rank(b);
  endfunction
endpackage
