"""What everything else builds on: the network, its node table, results, parameters and refusals."""
