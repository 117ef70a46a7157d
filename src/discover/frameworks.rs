//! The frameworks that discovery knows, and where each makes a project keep its truths.
//!
//! To know another, add a row to [`FRAMEWORKS`]. `parts` does the looking.

use super::candidate::Confidence;
use super::walk::Folder;
use crate::registry::Kind;

pub(super) struct Framework {
    /// Starts the signal of each part, as in `rails_models`.
    pub name: &'static str,
    pub sign: Sign,
    pub layouts: &'static [Layout],
}

/// How to tell that a folder is a project of the framework.
pub(super) enum Sign {
    /// It has one of these paths.
    Path(&'static str),
    /// Its manifest names one of these.
    Dependency(&'static str),
}

pub(super) struct Layout {
    pub name: &'static str,
    pub kind: Kind,
    pub confidence: Confidence,
    pub places: Places,
}

pub(super) enum Places {
    /// Globs from the project's folder, with spaces between them.
    Globs(&'static str),
    /// Folders of a certain shape, wherever they are.
    Shaped(fn(&Folder<'_>) -> bool),
}

/// A part that nearly every maintainer would name.
const fn main(name: &'static str, kind: Kind, globs: &'static str) -> Layout {
    Layout {
        name,
        kind,
        confidence: Confidence::High,
        places: Places::Globs(globs),
    }
}

const fn lesser(name: &'static str, kind: Kind, globs: &'static str) -> Layout {
    Layout {
        confidence: Confidence::Medium,
        ..main(name, kind, globs)
    }
}

const fn shaped(layout: Layout, shape: fn(&Folder<'_>) -> bool) -> Layout {
    Layout {
        places: Places::Shaped(shape),
        ..layout
    }
}

const RAILS: &[Layout] = &[
    main("routes", Kind::Api, "config/routes.rb"),
    main("models", Kind::Data, "app/models"),
    main("controllers", Kind::Api, "app/controllers"),
    main(
        "api",
        Kind::Api,
        "app/graphql app/api lib/api app/controllers/api",
    ),
    main("jobs", Kind::Service, "app/jobs app/workers app/sidekiq"),
    main("services", Kind::Library, "app/services"),
    main("frontend", Kind::Application, "app/javascript app/frontend"),
    lesser("routes", Kind::Api, "config/routes"),
    lesser("serializers", Kind::Api, "app/serializers"),
    lesser("policies", Kind::Library, "app/policies"),
    lesser("locales", Kind::Data, "config/locales"),
];
const LARAVEL: &[Layout] = &[
    main("routes", Kind::Api, "routes"),
    main("models", Kind::Data, "app/Models"),
    main("controllers", Kind::Api, "app/Http/Controllers"),
    main("jobs", Kind::Service, "app/Jobs"),
    main(
        "services",
        Kind::Library,
        "app/Services app/Actions app/Domain app/Domains",
    ),
    main("frontend", Kind::Application, "resources/js"),
    lesser("commands", Kind::Application, "app/Console"),
    lesser("settings", Kind::Infrastructure, "config"),
    lesser("locales", Kind::Data, "lang resources/lang"),
];
const SYMFONY: &[Layout] = &[
    main("routes", Kind::Api, "config/routes.yaml"),
    main("models", Kind::Data, "src/Entity"),
    main("controllers", Kind::Api, "src/Controller"),
    main("jobs", Kind::Service, "src/MessageHandler"),
    lesser("commands", Kind::Application, "src/Command"),
];
const PHOENIX: &[Layout] = &[
    main(
        "routes",
        Kind::Api,
        "lib/*_web/router.ex lib/*/web/router.ex",
    ),
    main("web", Kind::Application, "lib/*_web"),
    main("controllers", Kind::Api, "lib/*_web/controllers"),
    main(
        "jobs",
        Kind::Service,
        "lib/workers lib/*/workers lib/*/jobs",
    ),
    shaped(main("contexts", Kind::Library, ""), is_phoenix_core),
    lesser("live_views", Kind::Application, "lib/*_web/live"),
];
const DJANGO: &[Layout] = &[
    shaped(main("app", Kind::Library, ""), is_django_app),
    shaped(main("project", Kind::Application, ""), is_django_project),
    lesser("models", Kind::Data, "**/models"),
    lesser("views", Kind::Api, "**/views"),
];
const NEXT: &[Layout] = &[
    main("api", Kind::Api, "{app,pages,src/app,src/pages}/api"),
    main("routes", Kind::Application, "app pages src/app src/pages"),
];
const FILE_ROUTED: &[Layout] = &[
    main("api", Kind::Api, "server/api src/routes/api"),
    main(
        "routes",
        Kind::Application,
        "src/routes app/routes pages app/pages",
    ),
];
const OPERATOR: &[Layout] = &[
    main(
        "api_types",
        Kind::Api,
        "api/v[0-9]* api/*/v[0-9]* apis pkg/apis",
    ),
    main(
        "controllers",
        Kind::Service,
        "controllers {internal,pkg}/{controller,controllers}",
    ),
    main(
        "webhooks",
        Kind::Service,
        "webhooks {internal,pkg}/{webhook,webhooks}",
    ),
    main("rbac", Kind::Infrastructure, "config/rbac config/*/rbac"),
];
const AIRFLOW: &[Layout] = &[
    main("dags", Kind::Data, "dags"),
    lesser("plugins", Kind::Library, "plugins"),
];
const DBT: &[Layout] = &[
    main("models", Kind::Data, "models"),
    lesser("macros", Kind::Library, "macros"),
];
/// The frameworks that leave the layout open. Their users agree on the names all the same.
const SERVER: &[Layout] = &[
    main(
        "controllers",
        Kind::Api,
        "**/{controller,controllers,Controllers,endpoints,Endpoints,resolvers}",
    ),
    shaped(main("controllers", Kind::Api, ""), is_mostly_controllers),
    main("routes", Kind::Api, "**/{routes,routers}"),
    main(
        "models",
        Kind::Data,
        "**/{models,Models,entity,entities,Entities}",
    ),
    main("jobs", Kind::Service, "**/{jobs,Jobs,workers}"),
    lesser("models", Kind::Data, "**/{model,domain,schema}"),
    lesser("routes", Kind::Api, "**/{handlers,blueprints}"),
    lesser("services", Kind::Library, "**/{service,services,Services}"),
];
pub(super) const ANY_SERVER: &str = "server";
const SERVERS: &str = "express fastify @nestjs/core koa hono @hapi/hapi @adonisjs/core fastapi \
    flask Flask litestar github.com/gin-gonic/gin github.com/labstack/echo/v4 \
    github.com/go-chi/chi/v5 github.com/gofiber/fiber/v2 github.com/gorilla/mux axum actix-web \
    rocket spring-boot-starter-web spring-boot-starter-webmvc spring-boot-starter-webflux \
    quarkus-rest micronaut-http-server ktor-server-core Microsoft.NET.Sdk.Web sinatra slim/slim";
const OPERATOR_KITS: &str = "sigs.k8s.io/controller-runtime k8s.io/apiextensions-apiserver \
    k8s.io/code-generator";

const fn framework(name: &'static str, sign: Sign, layouts: &'static [Layout]) -> Framework {
    Framework {
        name,
        sign,
        layouts,
    }
}

pub(super) const FRAMEWORKS: [Framework; 11] = [
    framework("rails", Sign::Path("config/routes.rb"), RAILS),
    framework("laravel", Sign::Path("artisan"), LARAVEL),
    framework("symfony", Sign::Path("config/bundles.php"), SYMFONY),
    framework("phoenix", Sign::Dependency("phoenix"), PHOENIX),
    framework("django", Sign::Path("manage.py"), DJANGO),
    framework("next", Sign::Dependency("next"), NEXT),
    framework(
        "web",
        Sign::Path("svelte.config.js nuxt.config.ts remix.config.js react-router.config.ts"),
        FILE_ROUTED,
    ),
    framework("operator", Sign::Dependency(OPERATOR_KITS), OPERATOR),
    framework("airflow", Sign::Path("dags"), AIRFLOW),
    framework("dbt", Sign::Path("dbt_project.yml"), DBT),
    framework(ANY_SERVER, Sign::Dependency(SERVERS), SERVER),
];

/// `lib/shop`, beside `lib/shop_web`.
fn is_phoenix_core(folder: &Folder<'_>) -> bool {
    let web = folder
        .path
        .parent()
        .child(&format!("{}_web", folder.path.name()));
    !folder.files_below(&web).is_empty()
}

fn is_django_app(folder: &Folder<'_>) -> bool {
    let has_models = folder.has_any("models.py") || folder.has_below("models/__init__.py");
    folder.has_any("apps.py") || (has_models && folder.has_below("migrations"))
}

/// It holds the settings and the root of the routes.
fn is_django_project(folder: &Folder<'_>) -> bool {
    folder.has_any("urls.py") && folder.has_any("settings.py wsgi.py asgi.py")
}

/// As Spring's are, in a package that may be called `web` or `rest`.
fn is_mostly_controllers(folder: &Folder<'_>) -> bool {
    let stems = folder
        .files
        .iter()
        .filter_map(|file| file.path.name().rsplit_once('.'));
    let suffixes = ["Controller", ".controller", "Resource"];
    let controllers = stems.filter(|(stem, _)| suffixes.iter().any(|end| stem.ends_with(end)));
    let count = controllers.count();
    count >= 3 && count * 2 >= folder.files.len()
}
