/* Finds, in one run, the request that stands for a request of the other. */
#pragma once

#include "traffic/capture.h"

/* Returns the first hop in `capture` that is most like `exchange`, or NULL if none is near.
 * `examples` is a list of ScExample whose first texts are those of the exchange's run. */
const ScExchange *sc_counterpart(const ScCapture *capture, const ScExchange *exchange,
                                 const GPtrArray *examples);

/* Does the same, given the arguments of the exchange's run and those of the capture's. */
const ScExchange *sc_counterpart_for(const ScCapture *capture, const ScExchange *exchange,
                                     const ScJson *own_arguments, const ScJson *arguments);
