// librastrum for SystemVerilog, through DPI-C. rastrum.h documents each function. They are imported
// as they are, so a simulator needs only this file and librastrum.so.
package rastrum_pkg;
  localparam int RastrumTokenWords = 128;

  // Room for any link's token, in the low bits: cast it to a struct of raster_pkg.
  typedef bit [32*RastrumTokenWords-1:0] rastrum_token_t;

  // rastrum_fragment, whose first field has the lowest bits.
  typedef struct packed {
    bit [31:0] weight2, weight1;  // float32: see rastrum_real
    int back_facing;
    int depth;
    int y, x;
    int triangle;
  } rastrum_fragment_t;

  import "DPI-C" function string rastrum_version();
  import "DPI-C" function chandle rastrum_new();
  import "DPI-C" function void rastrum_free(chandle model);
  import "DPI-C" function string rastrum_error(chandle model);

  import "DPI-C" function int rastrum_set(chandle model, string key, string value);
  import "DPI-C" function int rastrum_read_config(chandle model, string name);

  import "DPI-C" function int rastrum_add_window_triangle(chandle model, input real xyz[9]);
  import "DPI-C" function int rastrum_add_clip_triangle(chandle model, input real xyzw[12]);
  import "DPI-C" function int rastrum_rasterize(chandle model);
  import "DPI-C" function int rastrum_next_fragment(
      chandle model, output rastrum_fragment_t fragment);

  import "DPI-C" function int rastrum_open(
      chandle model, string path, int width, int height, int frames);
  import "DPI-C" function int rastrum_run_frame(chandle model);
  import "DPI-C" function longint rastrum_pixel(chandle model, int x, int y);

  import "DPI-C" function longint rastrum_count(chandle model, string name);
  import "DPI-C" function int rastrum_watch(chandle model, string link);
  import "DPI-C" function int rastrum_next_token(
      chandle model, string link, output rastrum_token_t token, output rastrum_token_t mask,
      input int words = RastrumTokenWords);
  import "DPI-C" function int rastrum_field(
      chandle model, string link, string field, output int lowest_bit);

  // Ends the simulation if the call that gave `result` failed.
  function automatic void rastrum_check(chandle model, int result);
    if (result < 0) $fatal(1, "rastrum: %s", rastrum_error(model));
  endfunction

  // The same for rastrum_next_fragment, rastrum_next_token and rastrum_run_frame, as the condition
  // of a loop.
  function automatic bit rastrum_got(chandle model, int result);
    rastrum_check(model, result);
    return result > 0;
  endfunction

  // One number of a watched link's token, without its sign extended.
  function automatic bit [63:0] rastrum_value(
      chandle model, string link, rastrum_token_t token, string field);
    int lowest_bit;
    int width = rastrum_field(model, link, field, lowest_bit);
    rastrum_check(model, width);
    return 64'(token >> lowest_bit) & ~(~64'b0 << width);
  endfunction

  // The value of a float32, for simulators without shortreal.
  function automatic real rastrum_real(bit [31:0] f);
    bit [10:0] exponent = f[30:23] == '1 ? '1 : 11'(f[30:23]) + 11'd896;
    if (f[30:23] == 0) return (f[31] ? -1.0 : 1.0) * real'(f[22:0]) * 2.0 ** -149;
    return $bitstoreal({f[31], exponent, f[22:0], 29'b0});
  endfunction
endpackage
