"""Brian2's C++ standalone mode on a compiled brain: built once for a setting, then run for each workload."""

import brian2 as b2
import numpy as np

from tests.neural import brian_peer


class Standalone:
    """Brian2 keeps its device in global state, so each setting needs a process of its own."""

    def __init__(self, brain, folder, precision, threads):
        b2.set_device("cpp_standalone", build_on_run=False)
        b2.prefs.core.default_float_dtype = getattr(np, precision)
        b2.prefs.devices.cpp_standalone.openmp_threads = threads if threads > 1 else 0
        b2.prefs.devices.cpp_standalone.extra_make_args_unix = ["-j2"]
        b2.BrianLogger.log_level_error()
        # Brian2 only counts spikes, and runs no learning rule: both are in its favour.
        network, self.neurons, self.monitor = brian_peer.build(*brian_peer.wiring_of(brain), record=False)
        network.run(500 * b2.ms, namespace={})
        b2.device.build(directory=str(folder), run=False, with_output=False)
        self.precision = precision

    def run(self, steady, light):
        """Seconds in the simulation loop alone, without building or loading, and the number of spikes."""
        inputs = {self.neurons.steady: steady, self.neurons.light: light}
        b2.device.run(with_output=False, run_args={k: v.astype(self.precision) for k, v in inputs.items()})
        return b2.device._last_run_time, int(self.monitor.count[:].sum())
