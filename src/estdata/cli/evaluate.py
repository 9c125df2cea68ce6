from estdata.cli.common import new_app

app = new_app()
