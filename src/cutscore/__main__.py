from cutscore.cli import main

main()
