from napsi_cli.main import app

app(prog_name="napsi")
