"""Django's own migrations apply and go back, and a user can log in to the admin site."""

import os

import django
from django.conf import settings
from django.core.management import call_command
from django.db import IntegrityError, connection, transaction

settings.configure(
    SECRET_KEY="for this test alone",
    ALLOWED_HOSTS=["testserver"],
    ROOT_URLCONF=__name__,
    USE_TZ=True,
    STATIC_URL="/static/",
    DATABASES={"default": {"ENGINE": "django.db.backends.postgresql", "NAME": os.environ["PGDATABASE"]}},
    INSTALLED_APPS=["django.contrib." + app for app in ("admin", "auth", "contenttypes", "sessions", "messages")],
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
    ],
    TEMPLATES=[{
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {"context_processors": [
            "django.template.context_processors.request",
            "django.contrib.auth.context_processors.auth",
            "django.contrib.messages.context_processors.messages",
        ]},
    }],
)
django.setup()

# These need the settings.
from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group, Permission, User
from django.test import Client
from django.urls import path

urlpatterns = [path("admin/", admin.site.urls)]

call_command("migrate")
user = User.objects.create_superuser("root", "root@example.com", "right")
browser = Client()
for password in ("wrong", "right"):
    print(password, browser.post("/admin/login/?next=/admin/", {"username": "root", "password": password}).status_code)
permissions = list(Permission.objects.values_list("id", flat=True))
print("add", browser.post("/admin/auth/group/add/", {"name": "staff", "permissions": permissions}).status_code)
print("pages", [browser.get(page).status_code for page in ("/admin/", "/admin/auth/user/?q=ro")])
user.groups.add(Group.objects.get())
print([str(entry) for entry in LogEntry.objects.all()], user.groups.get().permissions.count())

try:
    with transaction.atomic():
        user.groups.add(99)
except IntegrityError as error:
    print(error)

with connection.cursor() as cursor:
    for name, c in sorted(connection.introspection.get_constraints(cursor, "auth_user_groups").items()):
        print(name, c["columns"], c["unique"], c["foreign_key"])
    print(sorted(connection.introspection.get_relations(cursor, "django_admin_log").items()))
print(sorted(user.delete()[1].items()))
call_command("flush", interactive=False)
call_command("migrate", "auth", "zero")
