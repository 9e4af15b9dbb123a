import pytest

from tests.servers import Postgres, Redis
from tests.service import Service


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def migrated_postgres(postgres, tmp_path_factory):
    url = postgres.new_database()
    Service(tmp_path_factory.mktemp("template"), DATABASE_URL=url).manage("migrate")
    return url


@pytest.fixture
def redis():
    with Redis() as server:
        yield server


@pytest.fixture
def company(tmp_path, postgres, migrated_postgres, redis):
    """A service on PostgreSQL and Redis, not yet started."""
    service = Service(
        tmp_path / "company",
        DATABASE_URL=postgres.new_database(migrated_postgres),
        REDIS_URL=redis.url,
    )
    yield service
    service.stop()


@pytest.fixture
def laptop(tmp_path):
    """A service on SQLite alone, not yet started."""
    service = Service(tmp_path / "laptop")
    yield service
    service.stop()


@pytest.fixture(params=["laptop", "company"])
def either(request):
    return request.getfixturevalue(request.param)
