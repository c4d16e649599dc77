from samebytes.cli import main

main()
