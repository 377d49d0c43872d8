from simstats.cli import main

main()
