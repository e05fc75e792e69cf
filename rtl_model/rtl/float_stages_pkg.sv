// The stages of the float operators that come before rounding, a function for each.
//
// They are here and not in the operators' modules so that a simulator keeps one copy of each for
// all lanes and instances, which it builds and runs much faster.
package float_stages_pkg;
  import float_pkg::*;
  import float_round_pkg::*;

  // A multiplexer that a simulator runs without a branch, for choices that it could not predict.
  function automatic logic [31:0] choose(logic first, logic [31:0] a, logic [31:0] b);
    return (a ^ b) & {32{first}} ^ b;
  endfunction

  // Aligns the lesser operand with the greater, keeping three digits for rounding, and adds.
  function automatic unrounded_t add_significands(float_t a, float_t b);
    /*verilator no_inline_task*/
    logic swap = magnitude(a) < magnitude(b);
    float_t greater = choose(swap, b, a);
    float_t lesser = choose(swap, a, b);
    int distance = exponent_of(greater) - exponent_of(lesser);
    logic [26:0] augend = {significand_of(greater), 3'b0};
    logic [26:0] addend = shift_right_sticky({significand_of(lesser), 3'b0}, distance);
    logic subtract = a[31] ^ b[31];
    logic [27:0] sum = 28'(augend) + (28'(addend) ^ {28{subtract}}) + 28'(subtract);
    logic [7:0] exponent = 8'(exponent_of(greater) + 1);
    logic cancels = a == negate(b);
    unrounded_t y = '{
        sign: greater[31] & !cancels,
        exponent: exponent_t'(exponent),
        digits: {sum, 23'b0},
        default: 0
    };
    if (!is_finite(greater)) begin
      y.is_infinite = 1;
      y.is_nan = is_nan(greater) || cancels;
    end
    return y;
  endfunction

  function automatic unrounded_t multiply_significands(float_t a, float_t b);
    /*verilator no_inline_task*/
    logic [47:0] product = significand_of(a) * significand_of(b);
    unrounded_t y = '{
        sign: a[31] ^ b[31],
        exponent: exponent_t'(exponent_of(a) + exponent_of(b) - 125),
        digits: {product, 3'b0},
        default: 0
    };
    if (!is_finite(a) || !is_finite(b)) begin
      y.is_infinite = 1;
      y.is_nan = is_nan(a) || is_nan(b) || magnitude(a) == 0 || magnitude(b) == 0;
    end
    return y;
  endfunction

  // A float's 24 digits, one for rounding, and one more because the first may be 0. During a
  // division, the digits are the quotient so far and then the remainder.
  localparam int QuotientBits = 26;
  localparam int RemainderBits = Digits - QuotientBits;

  function automatic logic [4:0] subnormal_shift(float_t a);
    return 5'(leading_zeros({significand_of(a), 8'b0}));
  endfunction

  function automatic logic [23:0] normal_significand(float_t a);
    /*verilator no_inline_task*/
    return significand_of(a) << subnormal_shift(a);
  endfunction

  function automatic int normal_exponent(float_t a);
    return exponent_of(a) - int'(subnormal_shift(a));
  endfunction

  function automatic unrounded_t start_division(float_t a, float_t b);
    /*verilator no_inline_task*/
    return '{
        is_nan: is_nan(a) || is_nan(b) || magnitude(a | b) == 0 || !is_finite(a) && !is_finite(b),
        is_infinite: !is_finite(a) || magnitude(b) == 0,
        sign: a[31] ^ b[31],
        exponent: exponent_t'(normal_exponent(a) - normal_exponent(b) + 126),
        digits: is_finite(b) ? digits_t'(normal_significand(a)) : 0
    };
  endfunction

  // Restoring division, a quotient bit in each step.
  function automatic unrounded_t continue_division(unrounded_t x, logic [23:0] divisor, int steps);
    /*verilator no_inline_task*/
    logic [QuotientBits-1:0] quotient = x.digits[Digits-1:RemainderBits];
    logic [RemainderBits-1:0] remainder = x.digits[RemainderBits-1:0];
    for (int unsigned i = 0; i < steps; i++) begin
      int difference = 32'(remainder) - 32'(divisor);
      logic borrow = difference[31];
      remainder = RemainderBits'(choose(borrow, 32'(remainder), difference) << 1);
      quotient  = quotient << 1 | QuotientBits'(!borrow);
    end
    x.digits = {quotient, remainder};
    return x;
  endfunction

  // The integer fills the top `width` digits. Takes its magnitude, and a first step of normalizing.
  function automatic unrounded_t split_integer(digits_t a, int width);
    /*verilator no_inline_task*/
    logic sign = a[Digits-1];
    digits_t digits = (a ^ {Digits{sign}}) + digits_t'(sign);
    int shift = digits[Digits-1-:32] == 0 ? 32 : 0;
    logic [7:0] exponent = 8'(125 + width - shift);
    return '{sign: sign, exponent: exponent_t'(exponent), digits: digits << shift, default: 0};
  endfunction
endpackage
