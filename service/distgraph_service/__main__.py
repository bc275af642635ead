from distgraph_service.cli import main

main(prog_name="distgraph")
