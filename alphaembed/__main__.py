from alphaembed.cli import main

main()
