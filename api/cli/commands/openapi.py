import click

from api.application import document_bytes


@click.command()
def command() -> None:
    """Print the OpenAPI document."""
    click.echo(document_bytes(), nl=False)
