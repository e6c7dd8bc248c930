from pdr_lp.cli import main

main()
