// The logic between the registers of the float operators, a function for each stage.
package float_stages_pkg;
  import float_pkg::*;
  import float_round_pkg::*;

  // Aligns the lesser operand with the greater, with three more digits for rounding, and adds.
  function automatic unrounded_t add_significands(float_t a, float_t b);
    /*verilator no_inline_task*/
    logic swap = magnitude(a) < magnitude(b);
    logic subtract = a[31] ^ b[31];
    float_t greater = swap ? b : a;
    float_t lesser = swap ? a : b;
    exponent_t distance = exponent_of(greater) - exponent_of(lesser);
    logic [27:0] augend = {1'b0, significand_of(greater), 3'b0};
    logic [27:0] addend = {1'b0, shift_right_sticky({significand_of(lesser), 3'b0}, distance)};
    logic cancels = a == negate(b);
    head_t head = '{
        is_nan: is_nan(greater) | cancels & !is_finite(greater),
        is_infinite: !is_finite(greater),
        sign: greater[31] & !cancels,
        exponent: exponent_of(greater) + 1
    };
    return {head, subtract ? augend - addend : augend + addend, 21'b0};
  endfunction

  function automatic float_t round_sum(unrounded_t sum);
    /*verilator no_inline_task*/
    return round(normalize(sum));
  endfunction

  function automatic unrounded_t multiply_significands(float_t a, float_t b);
    /*verilator no_inline_task*/
    logic [47:0] product = significand_of(a) * significand_of(b);
    logic is_infinite = !is_finite(a) | !is_finite(b);
    head_t head = '{
        is_nan: is_infinite && (is_nan(a) || is_nan(b) || magnitude(a) == 0 || magnitude(b) == 0),
        is_infinite: is_infinite,
        sign: a[31] ^ b[31],
        exponent: exponent_of(a) + exponent_of(b) - 126
    };
    return {head, product, 1'b0};
  endfunction

  function automatic float_t round_product(unrounded_t product);
    /*verilator no_inline_task*/
    return round(product.head.exponent < 1 ? denormalize(product) : normalize(product));
  endfunction

  // A float's 24 digits, one for rounding, and one as the first may be 0.
  localparam int QuotientBits = 26;

  typedef struct packed {
    head_t                   head;
    logic [24:0]             remainder;  // less than twice the divisor
    logic [QuotientBits-1:0] quotient;
  } division_t;

  function automatic logic [4:0] subnormal_shift(float_t a);
    return leading_zeros({significand_of(a), 8'b0});
  endfunction

  function automatic logic [23:0] normal_significand(float_t a);
    /*verilator no_inline_task*/
    return significand_of(a) << subnormal_shift(a);
  endfunction

  function automatic exponent_t normal_exponent(float_t a);
    return exponent_of(a) - exponent_t'(subnormal_shift(a));
  endfunction

  function automatic division_t start_division(float_t a, float_t b);
    /*verilator no_inline_task*/
    logic both_zero = magnitude(a | b) == 0;
    head_t head = '{
        is_nan: is_nan(a) || is_nan(b) || both_zero || !is_finite(a) && !is_finite(b),
        is_infinite: !is_finite(a) || magnitude(b) == 0,
        sign: a[31] ^ b[31],
        exponent: normal_exponent(a) - normal_exponent(b) + 127
    };
    return '{head: head, remainder: is_finite(b) ? 25'(normal_significand(a)) : 0, quotient: 0};
  endfunction

  // One step of restoring division.
  function automatic division_t next_quotient_bit(division_t x, logic [23:0] divisor);
    logic fits = x.remainder >= 25'(divisor);
    x.remainder = (fits ? x.remainder - 25'(divisor) : x.remainder) << 1;
    x.quotient  = {x.quotient[QuotientBits-2:0], fits};
    return x;
  endfunction

  function automatic float_t round_quotient(division_t x);
    /*verilator no_inline_task*/
    unrounded_t y = {x.head, x.quotient, x.remainder != 0, 22'b0};
    if (!y.digits[48]) begin
      y.digits <<= 1;
      y.head.exponent -= 1;
    end
    return round(y.head.exponent < 1 ? denormalize(y) : y);
  endfunction

  // Takes the magnitude, and the first, coarse step of normalizing it.
  function automatic unrounded_t split_integer(logic signed [48:0] a);
    /*verilator no_inline_task*/
    unrounded_t x = '{head: '{sign: a[48], exponent: 127 + 48, default: 0}, digits: a[48] ? -a : a};
    if (x.digits[48:17] == 0) begin
      x.digits <<= 32;
      x.head.exponent -= 32;
    end
    return x;
  endfunction
endpackage
