"""The search of a program's schedules. Each schedule is a run of its own, from the start of `main`.

One run, in the order of reading:

    history      steps, and the locations that each reads and writes
    scheduler    threads that stop before each operation, and go on when they are chosen
    memory       what a read, a write or a monitor does to the history
    races        happens-before, and data races
    spinning     loops that only wait for another thread
    machine      the JVM that calls all of these
    library      how each method of the JDK is treated; `variables` says the same for its fields

The treatments are in `calls`, `thread_calls`, `raw_access`, `concurrency`, `guards` and
`namespaces`.

Many runs:

    runs         silent runs
    reuse        what one run leaves to the next
    policies     ways to choose the next thread: at random, or as a schedule says
    order        which steps of a run could have come the other way round
    reduction    the depth-first search, which leaves out orders that cannot matter
    shortening   a failing schedule with fewer switches
    findings     the faults, outcomes and gaps so far
    replaying    one schedule as an ordinary run, with a trace
    search       the whole, within a budget
"""
