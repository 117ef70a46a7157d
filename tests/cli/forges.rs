//! What a forge shows beside a change: annotations, SARIF and Code Quality.
