from kanbansim.cli.main import main

main()
