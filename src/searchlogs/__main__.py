from searchlogs.cli import main

main()
