from puzzlelens.cli import main

main()
