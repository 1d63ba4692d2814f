package com.example.shop;

import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Lets the dashboard pause the simulator. */
@RestController
@RequestMapping("/simulator")
class SimulatorSwitch {

    private final Simulator simulator;

    SimulatorSwitch(Simulator simulator) {
        this.simulator = simulator;
    }

    @GetMapping
    State state() {
        return new State(simulator.isRunning());
    }

    @PutMapping
    State set(@RequestBody State state) {
        simulator.setRunning(state.running());
        return state();
    }

    record State(boolean running) {}
}
