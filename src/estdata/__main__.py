from estdata.cli import main

main()
