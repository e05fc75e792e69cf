/* A failing triangle's pixels, enlarged, under its outline. */
#pragma once

#include "pipeline/command/state.h"
#include "sim/cosim/dut/play.h"
#include "sim/model/picture.h"

#define PICTURE_KEY \
    "light grey is right, blue missing, red extra, yellow doubled, purple a wrong value"

/* `shown` gets the pixels that it covers. */
picture *dut_failure_picture(const dut_play *p, const account *a, rectangle *shown);
