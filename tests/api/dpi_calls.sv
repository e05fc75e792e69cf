// The calls of rastrum_pkg that the example leaves out. They run in its build, to spare another.
module dpi_calls;
  import rastrum_pkg::*;

  chandle model;
  rastrum_fragment_t f;
  real xyzw[12] = '{-1, 1, 0, 1, 0, 1, 0, 1, -1, 0, 0, 1};

  initial begin
    model = rastrum_new();
    rastrum_check(model, rastrum_set(model, "draw.width", "8"));
    rastrum_check(model, rastrum_set(model, "draw.height", "4"));
    rastrum_check(model, rastrum_add_clip_triangle(model, xyzw));
    rastrum_check(model, rastrum_rasterize(model));
    rastrum_check(model, rastrum_next_fragment(model, f));
    $display("weights %f %f, back %0d", rastrum_real(f.weight1), rastrum_real(f.weight2),
             f.back_facing);
    $display("floats %g %g", rastrum_real(32'hC0200000), rastrum_real(1));
    rastrum_check(model, rastrum_open(model, "orange.yaml", 5, 3, 0));
    rastrum_check(model, rastrum_run_frame(model));
    $display("pixel %0h of %0d", rastrum_pixel(model, 4, 2), rastrum_count(model, "width"));
    if ($test$plusargs("mistake")) rastrum_check(model, rastrum_read_config(model, "absent.yaml"));
    rastrum_free(model);
  end
endmodule

bind dpi_tb dpi_calls calls ();
