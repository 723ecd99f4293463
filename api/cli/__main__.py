from api.cli import main

# The workshop's child processes load this module too.
if __name__ == "__main__":
    main(prog_name="vespers")
