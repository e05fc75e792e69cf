// What the float operators share: taking a float apart, and the stage that normalizes and rounds.
package float_round_pkg;
  import float_pkg::*;

  localparam int Digits = 51;  // those of a quotient and its remainder, the widest result
  typedef logic [Digits-1:0] digits_t;

  // Powers of two above the least normal number, 2^-126, in two's complement. It is not declared
  // signed, as Yosys 0.69 would then extend the sign of any part selected from it.
  typedef logic [9:0] exponent_t;

  typedef struct packed {
    logic      is_nan;       // overrules is_infinite
    logic      is_infinite;  // overrules the exponent and the digits
    logic      sign;
    exponent_t exponent;     // of the top digit
    digits_t   digits;       // the first 1 is among the top 32, unless the exponent is negative
  } unrounded_t;

  function automatic logic is_normal(float_t a);
    return magnitude(a) >= 2 ** 23;
  endfunction

  // A subnormal has the same as the least normal number: 0.
  function automatic int exponent_of(float_t a);
    return (magnitude(a) >> 23) - int'(is_normal(a));
  endfunction

  function automatic logic [23:0] significand_of(float_t a);
    return {is_normal(a), a[22:0]};
  endfunction

  // A priority encoder over nibbles. Without any 1, it gives more than any exponent.
  function automatic int unsigned leading_zeros(logic [31:0] bits);
    for (int i = 0; i < 32; i += 4) begin
      logic [3:0] nibble = bits[31-i-:4];
      if (nibble != 0) return i + int'(nibble < 8) + int'(nibble < 4) + int'(nibble < 2);
    end
    return '1;
  endfunction

  // The lowest bit is set if any 1 was shifted out.
  function automatic logic [26:0] shift_right_sticky(logic [26:0] bits, int unsigned distance);
    return bits >> distance | 27'((bits & ~('1 << distance)) != 0);
  endfunction

  // Drops the last three bits, rounding to nearest with ties to even.
  function automatic logic [24:0] round_eighths(logic [26:0] eighths);
    return 25'((32'(eighths) + 3 + 32'(eighths[3])) >> 3);
  endfunction

  // A float's 24 digits and three more, of which the last stands for all the rest.
  function automatic logic [26:0] top_digits(digits_t digits);
    return digits[Digits-1-:27] | 27'(digits[Digits-28:0] != 0);
  endfunction

  function automatic float_t round(unrounded_t x);
    /*verilator no_inline_task*/
    float_t sign = {x.sign, 31'b0};
    int unsigned exponent = 32'(x.exponent[8:0]);
    logic [26:0] eighths;
    if (x.is_nan) return CanonicalNan;

    if (x.exponent[9]) begin
      eighths  = shift_right_sticky(top_digits(x.digits), 512 - exponent);
      exponent = 0;
    end else begin
      int unsigned shift = leading_zeros(x.digits[Digits-1-:32]);
      if (shift > exponent) shift = exponent;
      eighths = top_digits(x.digits << shift[4:0]);
      exponent -= shift;
    end

    if (x.is_infinite || exponent > 253) return sign | Infinity;
    // The leading 1 of a normal number, and a carry out of rounding, each add to the exponent.
    return sign | (exponent << 23) + 32'(round_eighths(eighths));
  endfunction
endpackage
