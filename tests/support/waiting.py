import time


def wait_until(condition, what, timeout=120, every=0.05):
    """Give the condition's first true value."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Waited {timeout} s in vain for {what}."
        time.sleep(every)
    return value
