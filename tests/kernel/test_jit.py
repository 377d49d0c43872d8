from simstats.kernel.hooks import Kernel


def _factorial(number):
    if number == 0:
        return 1
    return number * factorial(number - 1)


factorial = Kernel(_factorial, {}, {"nopython": True})


def test_a_kernel_that_calls_itself_compiles_when_python_calls_it_first():
    assert factorial(5) == 120
