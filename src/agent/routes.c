#include "agent/route.h"

extern const RouteTable agent_routes, session_routes, design_routes, operation_routes, journal_routes, service_routes,
    file_routes, editor_routes, model_routes, row_routes, library_routes, page_routes;

const RouteTable *const route_tables[] = {
    &agent_routes,   &session_routes, &design_routes, &operation_routes, &journal_routes,
    &service_routes, &file_routes,    &editor_routes, &model_routes,     &row_routes,
    &library_routes, &page_routes,    NULL,
};
