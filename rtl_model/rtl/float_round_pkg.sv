// What the float operators share: taking a float apart, normalizing, and rounding.
package float_round_pkg;
  import float_pkg::*;

  typedef logic signed [9:0] exponent_t;  // biased, with room on both sides of a float's range

  // All of a result but its digits. is_nan overrules is_infinite, which overrules the rest.
  typedef struct packed {
    logic      is_nan;
    logic      is_infinite;
    logic      sign;
    exponent_t exponent;     // of the top digit
  } head_t;

  // Wide enough for a product, or for the magnitude of any integer that int_to_float takes.
  typedef logic [48:0] digits_t;

  typedef struct packed {
    head_t   head;
    digits_t digits;
  } unrounded_t;

  function automatic logic is_normal(float_t a);
    return (a & Infinity) != 0;
  endfunction

  // Subnormals have the scale of the least normal number.
  function automatic exponent_t exponent_of(float_t a);
    return exponent_t'(magnitude(a) >> 23) | exponent_t'(!is_normal(a));
  endfunction

  function automatic logic [23:0] significand_of(float_t a);
    return {is_normal(a), a[22:0]};
  endfunction

  // Counts up to 31, by halving.
  function automatic logic [4:0] leading_zeros(logic [31:0] bits);
    logic [4:0] count = 0;
    for (int step = 16; step > 0; step /= 2) begin
      logic [4:0] shift = bits >> (32 - step) == 0 ? 5'(step) : 0;
      bits <<= shift;
      count |= shift;
    end
    return count;
  endfunction

  // Shifts up to 31 zeros out at the top, but stops at the exponent of the subnormals.
  function automatic unrounded_t normalize(unrounded_t x);
    exponent_t shift = exponent_t'(leading_zeros(x.digits[48:17]));
    if (shift >= x.head.exponent) shift = x.head.exponent - 1;
    x.digits <<= shift[4:0];
    x.head.exponent -= shift;
    return x;
  endfunction

  // The lowest bit stays set if any set bit was shifted out.
  function automatic logic [26:0] shift_right_sticky(logic [26:0] bits, exponent_t distance);
    logic [4:0] shift = distance > 31 ? 31 : distance[4:0];
    return bits >> shift | 27'((bits & ~('1 << shift)) != 0);
  endfunction

  // Brings an exponent below 1 up to that of the subnormals.
  function automatic unrounded_t denormalize(unrounded_t x);
    logic [26:0] kept = {x.digits[48:23], x.digits[22:0] != 0};
    x.digits = {shift_right_sticky(kept, 1 - x.head.exponent), 22'b0};
    x.head.exponent = 1;
    return x;
  endfunction

  // The top digit is 0 only in a subnormal or a zero. Rounding up may carry into the exponent.
  function automatic float_t round(unrounded_t x);
    exponent_t exponent = x.digits[48] ? x.head.exponent : 0;
    logic round_up = x.digits[24] & (x.digits[25] | x.digits[23:0] != 0);
    if (x.head.is_nan) return CanonicalNan;
    if (x.head.is_infinite || exponent > 254) return {x.head.sign, Infinity[30:0]};
    return {x.head.sign, {exponent[7:0], x.digits[47:25]} + 31'(round_up)};
  endfunction
endpackage
