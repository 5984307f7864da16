"""The real system around a stand-in for Telegram, for the tests, the fault run and the benchmarks."""
